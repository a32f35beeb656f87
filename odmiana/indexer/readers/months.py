"""Names of months and weekdays in Polish, English, Czech, Slovene, Russian, Ukrainian and Bulgarian."""

_LATIN = (
    "stycznia styczeń styczen sty january jan i ledna leden januarja januar",
    "lutego luty lut february feb ii února únor februarja februar",
    "marca marzec mar march iii března březen marec",
    "kwietnia kwiecień kwiecien kwi april apr iv dubna duben aprila",
    "maja maj may v května květen",
    "czerwca czerwiec cze june jun vi června červen junija junij",
    "lipca lipiec lip july jul vii července červenec julija julij",
    "sierpnia sierpień sierpien sie august aug viii srpna srpen avgusta avgust avg",
    "września wrzesnia wrzesień wrzesien wrz september sept sep ix září septembra",
    "października pazdziernika październik pazdziernik paź paz october oct x října říjen oktobra oktober okt",
    "listopada listopad lis november nov xi listopadu novembra",
    "grudnia grudzień grudzien gru december dec xii prosince prosinec decembra",
)
_CYRILLIC = (
    "января январь янв січня січень януари",
    "февраля февраль фев лютого лютий февруари",
    "марта март мар березня березень",
    "апреля апрель апр квітня квітень април",
    "мая май травня травень",
    "июня июнь июн червня червень юни",
    "июля июль июл липня липень юли",
    "августа август авг серпня серпень",
    "сентября сентябрь сент сен вересня вересень септември",
    "октября октябрь окт жовтня жовтень октомври",
    "ноября ноябрь ноя листопада листопад ноември",
    "декабря декабрь дек грудня грудень декември",
)
MONTHS = {
    name: number for script in (_LATIN, _CYRILLIC) for number, names in enumerate(script, 1) for name in names.split()
}

WEEKDAY_STARTS = (
    *("pon", "wt", "śr", "sr", "czw", "pią", "pia", "pt", "sob", "niedz"),
    *("mon", "tue", "wed", "thu", "fri", "sat", "sun"),
    *("út", "stř", "čt", "pát", "ned", "tor", "čet", "pet"),
    *("пон", "вт", "вів", "ср", "сер", "чет", "пят", "п['’]ят", "пет", "суб", "съб", "воск", "нед"),
)
