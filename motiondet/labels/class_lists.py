"""Files that name numbered classes."""

from pathlib import Path

from motiondet.errors import InputError
from motiondet.labels.names import class_name
from motiondet.text_tables import read_text

YAML_SUFFIXES = (".yaml", ".yml")


def read_class_list(path: Path) -> dict[int, str]:
    """Names by number from 0: one a line, or the `names` of an Ultralytics data file."""
    import yaml

    text = read_text(path)
    try:
        if path.suffix.lower() in YAML_SUFFIXES:
            return numbered_classes(yaml.safe_load(text)["names"])
        return numbered_classes([line for line in text.splitlines() if line.strip()])
    except ValueError as error:
        raise InputError(path, str(error)) from error
    except (yaml.YAMLError, KeyError, TypeError) as error:
        raise InputError(path, "has no list of class `names`") from error


def numbered_classes(names: list[str] | dict[int, str]) -> dict[int, str]:
    if not isinstance(names, list | dict) or not all(
        isinstance(name, str | int) for name in (names.values() if isinstance(names, dict) else names)
    ):
        raise ValueError("the class names are not a list of words")
    pairs = names.items() if isinstance(names, dict) else enumerate(names)
    return {int(number): class_name(str(name)) for number, name in pairs}
