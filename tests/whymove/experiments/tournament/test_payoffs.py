import csv
import io
from random import Random

import numpy as np
import pytest

from whymove.agents.portfolio.payoffs import MAX_STRATEGIES, InvalidPayoffsError, read_payoffs

SCORES = [[0.5, 0.265, 0.86], [0.735, 0.5, 0.8], [0.14, 0.2, 0.5]]
CLEAN = "bot,Röd,NA,c\nRöd,50,26.5,86\nNA,73.5,50,80\nc,14,20,50\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "payoffs.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_payoffs(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", ";").replace(".", ","),
        "Wins, in %\n\n" + CLEAN + ",,,\nSource: our league, spring\n",
        "\tRöd\tNA\tc\nRöd\t-\t26.5%\t86 %\nNA\t73.5%\t\N{EN DASH}\t80%\nc\t14%\t20%\n",
        'bot,Röd,NA,c\nRöd,,"26,5",86\nNA,"73,5",,80\nc,14,20,\n',
        "bot,C,röd,NA\nRöd,86,0,26.5\nNA,80,73.5,0\nc,0,14,20\n",
        "c,bot,Röd,NA,Remarks\n86,Röd,50,26.5,new\n80,NA,73.5,50,\n50,c,14,20,old\n",
        ",bot,Röd,NA,c\n0,Röd,50,26.5,86\n1,NA,73.5,50,80\n2,c,14,20,50\n",
        '"Röd","NA","c"\n"Röd",NA,26.5,86\n"NA",73.5,NA,80\n"c",14,20,NA\n',
        "bot,Röd,NA,c,Average\nRöd,-,26.5,86,56\nNA,73.5,-,80,77\nc,14,20,-,17\nMean,44,23,83,\n",
        "bot,Röd,NA,c\nRöd,,26.5,86\nNA,,,80\nc,,,\n",
        "bot,Röd,NA,c\nRöd,.5,0.265,0.86\nNA,0.735,.5,0.8\nc,0.14,0.2,.5\n",
    ],
)
def test_a_matrix_reads_the_same_however_it_was_saved(read, content):
    payoffs = read(content)
    assert payoffs.names == ("Röd", "NA", "c")
    assert payoffs.scores.tolist() == SCORES


def test_names_may_be_numbers(read):
    payoffs = read("depth,50,30,70\n50,50,70,30\n30,30,50,10\n70,70,90,50\n")
    assert (payoffs.names, payoffs.scores[2].tolist()) == (("50", "30", "70"), [0.7, 0.9, 0.5])


def test_what_neither_side_won_counts_as_draws_and_is_said(read):
    payoffs = read(",a,b\na,,30\nb,10,\n")
    assert payoffs.scores[0, 1] == 0.6
    assert "draws" in payoffs.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (b"PK\x03\x04\0\0", "not text"),
        ("50,20\n80,50\n", "same names"),
        (CLEAN.replace("26.5", "26,5"), "row 2 has a cell under no name"),
        (CLEAN.replace("86", "186"), "row 2 has '186' under 'c'"),
        (CLEAN.replace("86", "-86"), "row 2 has '-86'"),
        (CLEAN.replace("86", "96"), "'Röd' and 'c' together win more than 100%"),
        (CLEAN.replace("86", "").replace("14", "-"), "no result between 'Röd' and 'c'"),
        (CLEAN.replace("\nc,", "\nd,"), "column 'c' has no row"),
        (CLEAN + "d,1,2,3\n", "row 5, 'd', has no column"),
        (CLEAN + "c,14,20,50\n", "two rows are named 'c'"),
        (",a,b\na,,0.3\nb,0.1,\n", "percentages or shares"),
        ("x" * 2_000_001, "at most 2 MB"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_doubtful_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InvalidPayoffsError, match=cause):
        read(content)


def test_too_many_strategies_are_refused(read):
    names = [f"s{number}" for number in range(MAX_STRATEGIES + 1)]
    text = io.StringIO()
    csv.writer(text).writerows([["", *names], *([name] + [50] * len(names) for name in names)])
    with pytest.raises(InvalidPayoffsError, match="from 2 to 200 strategies"):
        read(text.getvalue())


def test_a_damaged_file_is_refused_or_still_a_zero_sum_matrix(read):
    rng, accepted = Random(0), 0
    for _ in range(500):
        text = list(CLEAN)
        for _ in range(rng.randint(1, 4)):
            text[rng.randrange(len(text))] = rng.choice(["", *",;\t\"\n\r%-.e09c'"])
        try:
            scores = read("".join(text)).scores
        except InvalidPayoffsError as error:
            assert "index" not in str(error)
            continue
        accepted += 1
        assert np.allclose(scores + scores.T, 1)
        assert scores.min() >= 0
    assert accepted
