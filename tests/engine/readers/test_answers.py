"""The answers that reach an import without a window."""

import pytest

from engine import files
from engine.airtightness.fields import HOUSE
from engine.api.options import AnswerOptions, several
from engine.inputs.problems import InputError, Problem
from engine.readers.importing import import_file
from engine.readers.opening import read_content, read_members

HEAD = "house_id,year_built,storeys,foundation_type"


@pytest.fixture
def read(tmp_path):
    def read(text, name="a.csv", **options):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        options["for_all"] = [
            *several(options.get("for_all")),
            "province=ON",
            "dwelling_type=detached",
        ]
        with AnswerOptions(**options).answering() as answers:
            return import_file(tmp_path / name, HOUSE, answers).columns

    return read


@pytest.mark.parametrize("answer", ["Bulk=volume_m3:ft3", "bulk=Volume:cu ft", "E=volume_m3:ft³"])
def test_a_column_is_given_its_field_and_unit(read, answer):
    columns = read(f"{HEAD},Bulk\nA,1950,2,slab,10000", column=answer)
    assert columns["volume_m3"] == [pytest.approx(283.168466)]


def test_a_refusal_shows_the_option_that_answers_it(read):
    survey = f"{HEAD},volume_m3,volume_m3\nA,1950,2,slab,400,500"
    with pytest.raises(InputError, match='Give --column "F=" to leave it out'):
        read(survey)
    assert read(survey, column="F=")["volume_m3"] == [400]
    assert read(survey, column={"E": None})["volume_m3"] == [500]


def test_an_unknown_word_is_given_its_meaning(read):
    survey = f"{HEAD},volume_m3\nA,1950,2,Xyz,400\nB,1950,2,slab,xyz\nC,1950,2,qq,400"
    columns = read(survey, means=["XYZ=Crawl space", "qq="])
    assert columns["foundation_type"] == [
        HOUSE["foundation_type"].parse("crawl space"),
        "slab_or_none",
        None,
    ]
    assert isinstance(columns["volume_m3"][1], Problem)


def test_an_entry_for_all_fills_only_blanks(read):
    survey = "house_id,storeys,volume_m3\nA,2,400\nB,2,"
    columns = read(survey, for_all={"year_built": 1960, "Volume": "300", "foundation_type": "slab"})
    assert (columns["year_built"], columns["volume_m3"]) == ([1960, 1960], [400, 300])


@pytest.mark.parametrize(
    "option",
    [{"column": "Hight=storeys"}, {"column": "E=bulk"}, {"means": "a=b"}, {"for_all": "a=b"},
     {"sheet": "Two"}, {"means": "oops"}, {"for_all": "year_built=old"}, {"header_row": 0}],
)  # fmt: skip
def test_an_answer_that_fits_nothing_is_refused(read, option):
    with pytest.raises(InputError, match="^--" + next(iter(option)).replace("_", "-")):
        read(f"{HEAD},volume_m3\nA,1950,2,slab,400", **option)


def test_every_table_of_a_zip_is_read(read, tmp_path):
    survey = f"{HEAD},volume_m3\n%s,1950,2,slab,400".encode()
    members = {"p10.csv": survey % b"B", "p2.csv": survey % b"A", "ReadMe.txt": b"Hello"}
    packed = files.pack(members | {"__MACOSX/._p2.csv": b"\0", "guide.pdf": b"%PDF"})
    assert read(packed, "a.zip")["house_id"] == ["A", "B"]
    assert read(packed, "a.zip", sheet="p10.csv")["house_id"] == ["B"]
    assert [one.name for one in read_members(tmp_path / "a.zip")] == ["p2.csv", "p10.csv"]
    with pytest.raises(InputError, match="holds 2 files"):
        read_content(tmp_path / "a.zip")


def test_a_letter_leaves_a_well_read_column_alone(read):
    with pytest.raises(InputError, match=r"^--column “C”"):
        read(f"{HEAD},volume_m3\nA,1950,2,slab,400", column="C=")
