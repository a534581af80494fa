from dataclasses import replace

import numpy as np

from classifier.portraits import portrait_crops
from tests.scenes import random_crop_set


def plain_sky(labels):
    crop_set = random_crop_set(labels)
    return replace(crop_set, crops=np.full_like(crop_set.crops, 150), fits=crop_set.fits * np.nan)


def test_the_same_seed_gives_the_same_portraits():
    first, again, other = (portrait_crops(plain_sky(["background"]), 70, seed) for seed in (1, 1, 2))
    assert len(first) == 70
    assert np.array_equal(first.crops, again.crops) and not np.array_equal(first.crops, other.crops)


def test_a_portraits_box_holds_what_differs_from_its_background():
    portraits = portrait_crops(plain_sky(["background"]), 300, 0)
    assert {"drone", "bird", "airplane", "background"} <= set(portraits.counts())
    assert np.array_equal(np.isnan(portraits.fits[:, 0]), portraits.labels == "background")
    objects, places = portraits[portraits.labels != "background"], (np.arange(32) + 0.5) / 32 - 0.5
    shares = []
    for crop, (x, y, width, height) in zip(objects.crops.astype(float), objects.fits, strict=True):
        change = (crop[0] - crop[1]) ** 2
        inside = change[abs(places - y) < height / 2 + 0.03][:, abs(places - x) < width / 2 + 0.03]
        shares.append((inside.sum() / change.sum(), inside.size / change.size))
    change_share, area_share = np.median(shares, axis=0)
    assert change_share > 0.8 and area_share < 0.25


def test_a_real_object_comes_again_under_its_own_label():
    source = plain_sky(["kite", "background"])
    source.crops[0, [0, 2], 11:21, 8:24] = 20
    assert portrait_crops(source, 150, 0).counts()["kite"] >= 5
