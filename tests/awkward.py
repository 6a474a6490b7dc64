"""Reports that strain the page: hostile text, long names, many levels, many predictors and other alphabets."""

import numpy as np

import reportgen
from tests.support import random_frame

HOSTILE = "</script><img src=http://127.0.0.1:9/x onerror=alert(1)> {{7*7}} $a$ _b \"'\\"
LONG = "total_floor_area_of_the_dwelling_in_square_metres_as_recorded_by_the_municipal_assessor_in_2019"


def hostile():
    frame = random_frame(0, 40).rename(columns={"x1": HOSTILE}).replace({"group": {"a": HOSTILE, "b": "_b$ $"}})
    return reportgen.report(
        frame,
        models=[{"formula": f"y ~ `{HOSTILE}`", "name": HOSTILE, "note": HOSTILE}, "y ~ x2 * group"],
        columns={"y": {"label": HOSTILE, "unit": HOSTILE}},
        **dict.fromkeys(("title", "author", "observation"), HOSTILE),
        note=f"{HOSTILE}\n\n![picture](http://127.0.0.1:9/y) <link rel=attachment href=file:///etc/hostname>",
    )


def long_names():
    frame = random_frame(0, 60).rename(columns={"x1": LONG, "y": LONG + "_b"}).replace({"group": {"b": LONG}})
    return reportgen.report(frame, f"{LONG}_b ~ {LONG}", f"{LONG}_b ~ {LONG} * group", each_predictor=True)


def many_levels():
    frame = random_frame(0, 1000).assign(group=[f"town {index % 200}" for index in range(1000)])
    return reportgen.report(frame, "y ~ group + x1")


def many_predictors():
    return reportgen.report(random_frame(0, 500, 100), "y ~ . - group")


def other_alphabets():
    frame = random_frame(0, 50).set_axis(["面積", "Πλάτος", "цена", "group"], axis=1)
    return reportgen.report(frame.assign(group=np.resize(["東京", "大阪"], 50)), "цена ~ 面積", "цена ~ Πλάτος * group")


def eight_models():
    terms = ["room_num", "lstat", "pupil_teacher", "crime_rate", "nox", "distance", "river", "lstat^2"]
    return reportgen.report("housing", *(f"price ~ {' + '.join(terms[:count])}" for count in range(1, 9)))


REPORTS = (hostile, long_names, many_levels, many_predictors, other_alphabets, eight_models)
