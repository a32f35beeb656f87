"""Model-written sentences with words that the models are unsure of."""

import odmiana

PERSONS = [
    odmiana.Document("1", "Piłkarze Górnika przegrali. Trener Jutrzenki był zadowolony. Wygrał Jan Kowalski."),
    odmiana.Document("2", "Kibice Górnika czekają na Soliku i Fredheim. Mecz z Górnikiem już jutro."),
    odmiana.Document("3", "Spotkanie z Kmitą poprowadzi Stokłosa. Bukowiec powiedział, że Skorek nie przyjdzie."),
]
TAXA = [
    odmiana.Document("a", "Nests of Lasius niger (Linnaeus, 1758) lie near Quercus robur and Acer campestre trees."),
    odmiana.Document("b", "Quercus robur shades the plot. Under Quercus robur we dug. Warszawa stolica is far off."),
]
