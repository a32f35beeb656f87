"""Model-written articles about people who share a name."""

from random import Random

POLISH = {
    "keeper": (
        ["Bramkarz Legii {} obronił rzut karny.", "Trener pochwalił bramkarza {gen} po meczu ligowym."],
        "Legia wygrała mecz na stadionie. Kibice świętowali awans drużyny. Sędzia doliczył trzy minuty. "
        "Napastnik Adam Zieliński strzelił gola. Liga wraca po przerwie. Piłkarze trenowali przed pucharem.",
    ),
    "doctor": (
        ["Kardiolog {} przeszczepił serce.", "Pacjenci dziękują kardiologowi {dat} z kliniki."],
        "Szpital otworzył nowy oddział. Operacja trwała osiem godzin. Chorzy czekają na zabiegi. "
        "Ordynator Ewa Malinowska chwali zespół. Klinika kupiła tomograf. Lekarze badają nowe leki.",
    ),
}
ENGLISH = {
    "geologist": (
        ["Geologist Mark Johnson of Utah State University studies volcanoes."],
        "Basalt samples date the eruption. The magma chamber lies under Yellowstone. Seismic surveys map the crust. "
        "Lava flows cover the plateau. Minerals crystallise slowly. The geology department hosts a seminar.",
    ),
    "drummer": (
        ["Jazz drummer Mark Johnson plays with the Blue River Quartet."],
        "The album was recorded in Chicago. Tickets for the concert sold out. The band tours festivals. "
        "Critics praised the saxophone solo. A vinyl edition follows. The club opens at nine.",
    ),
}


def rows(people, each=8, given="Jan"):
    """Each id begins with its person."""
    random, forms = Random(0), {"gen": f"{given}a Kowalskiego", "dat": f"{given}owi Kowalskiemu"}
    return [
        {
            "id": f"{person}-{number}",
            "text": f"{random.choice(leads).format(f'{given} Kowalski', **forms)} "
            + ". ".join(random.sample(facts.rstrip(".").split(". "), 3)),
            "entities": [person],
        }
        for person, (leads, facts) in people.items()
        for number in range(each)
    ]


def people_in(groups):
    return sorted(sorted({found.split("-")[0] for found in group.ids}) for group in groups)
