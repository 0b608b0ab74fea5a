"""Canada's provinces and territories."""

from engine.inputs.fields import Option

PROVINCES = (
    Option("AB", "Alberta", "Alta|Alb"),
    Option("BC", "British Columbia", "Colombie-Britannique|C.-B."),
    Option("MB", "Manitoba", "Man"),
    Option("NB", "New Brunswick", "Nouveau-Brunswick"),
    Option(
        "NL",
        "Newfoundland and Labrador",
        "NF|Nfld|Newfoundland|Labrador|Terre-Neuve|Terre-Neuve-et-Labrador|T.-N.-L.",
    ),
    Option("NT", "Northwest Territories", "NWT|Northwest Territory|Territoires du Nord-Ouest|TNO"),
    Option("NS", "Nova Scotia", "Nouvelle-Écosse|N.-É."),
    Option("NU", "Nunavut", "Nvt"),
    Option("ON", "Ontario", "Ont"),
    Option("PE", "Prince Edward Island", "PEI|Île-du-Prince-Édouard|Î.-P.-É."),
    Option("QC", "Quebec", "PQ|Que"),
    Option("SK", "Saskatchewan", "Sask"),
    Option("YT", "Yukon", "YK|Yn|Yukon Territory"),
)
BY_POSTAL_LETTER = {
    "A": ["NL"], "B": ["NS"], "C": ["PE"], "E": ["NB"], "R": ["MB"], "S": ["SK"], "T": ["AB"],
    "V": ["BC"], "X": ["NT", "NU"], "Y": ["YT"],
    **{letter: ["QC"] for letter in "GHJ"}, **{letter: ["ON"] for letter in "KLMNP"},
}  # fmt: skip
"""Where a postal code that starts with the letter can lie."""
