"""What each company keeps about itself."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Settings:
    read_only: bool = False  # the access level
    region: str = "en-US"
    work_date: int = 0  # a Date; undefined means today
    demo: bool = False  # it holds nothing but generated data
    ai_consent: bool = False  # its data may go to AI services on other machines
    allowed_hosts: tuple[str, ...] = ()  # that the programs which the user runs may send HTTP requests to
