"""Business Central's refusals of a built-in's arguments."""

from sqlengine.errors import DataError

HIGHEST = 2**31 - 1
LONGEST_PADDING = 100_000_000


def out_of_range(method: str, parameter: str, value: object, permitted: str) -> DataError:
    return DataError(
        f"The value of {method} parameter {parameter} is outside of the permitted range. "
        f"The current value is: {value}. The permitted range is: {permitted}."
    )


def check_range(method: str, parameter: str, value: int, lowest: int, highest: int = HIGHEST) -> None:
    if not lowest <= value <= highest:
        raise out_of_range(method, parameter, value, f"from {lowest} to {highest}")


def not_valid(method: str, parameter: str, value: str, permitted: str) -> DataError:
    return DataError(f"The supplied value is not valid for {method} parameter {parameter}: '{value}'. Use {permitted}.")


def invalid_argument(type: str, cause: str) -> str:
    return f"An invalid argument was passed to a '{type}' data type method. {cause}"
