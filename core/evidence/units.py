"""Scales, currencies and units of measurement, as sources spell them."""

import re
from collections.abc import Iterable


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: name for name, spellings in table.items() for spelling in spellings.split("|")}


def one_of(spellings: Iterable[str]) -> str:
    """A pattern for any of the spellings, longest first, with any white space between words."""
    ordered = sorted(spellings, key=len, reverse=True)
    return "|".join(re.escape(spelling).replace(r"\ ", r"[\s-]+") for spelling in ordered)


SCALES = {"thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9, "trillion": 1e12}
SCALE_WORDS = _spellings(
    {
        "thousand": "thousand|thousands",
        "lakh": "lakh|lakhs",
        "million": "million|millions|mn|mln|mio",
        "crore": "crore|crores",
        "billion": "billion|billions|bn|bln",
        "trillion": "trillion|trillions|tn|trn",
    }
)
# These mean a scale only beside a currency, or joined to the number.
SCALE_LETTERS = {"k": "thousand", "m": "million", "mm": "million", "b": "billion", "t": "trillion"}

CURRENCY_SIGNS = _spellings(
    {
        "$": "$",
        "USD": "US$|U.S.$|US $|$US|USD",
        "AUD": "A$|AU$|AUD",
        "CAD": "C$|CA$|CAD",
        "HKD": "HK$|HKD",
        "SGD": "S$|SGD",
        "NZD": "NZ$|NZD",
        "TWD": "NT$|TWD",
        "BRL": "R$|BRL",
        "EUR": "€|EUR",
        "GBP": "£|GBP",
        "JPY": "¥|JPY",
        "CNY": "RMB|CNY",
        "INR": "₹|Rs.|Rs|INR",
        "KRW": "₩|KRW",
        "KES": "KSh|KES",
    }
    | {code: code for code in ("CHF", "SEK", "NOK", "DKK", "ZAR", "MXN", "PLN", "RUB")}
)
CURRENCY_WORDS = _spellings(
    {
        "$": "dollar|dollars",
        "USD": "us dollar|us dollars|u.s. dollar|u.s. dollars",
        "AUD": "australian dollars",
        "CAD": "canadian dollars",
        "EUR": "euro|euros",
        "GBP": "pounds sterling|sterling",
        "JPY": "yen",
        "CNY": "yuan|renminbi",
        "INR": "rupees",
        "CHF": "swiss francs",
    }
)
CURRENCIES = frozenset(CURRENCY_SIGNS.values())
_DOLLARS = frozenset(("USD", "AUD", "CAD", "HKD", "SGD", "NZD", "TWD"))

HUNDREDTHS = _spellings({"$": "cent|cents|¢", "GBP": "pence", "pp": "basis point|basis points|bp|bps"})
UNIT_WORDS = _spellings(
    {
        "%": "%|percent|per cent|pct",
        "pp": "percentage point|percentage points|pp|ppt|ppts|% points|pt|pts",
        "x": "x|×|times|fold",
        "°C": "°c|° c|ºc|℃|degrees celsius|degrees c|degrees centigrade|celsius",
        "°F": "°f|° f|ºf|℉|degrees fahrenheit|degrees f|fahrenheit",
        "km": "km|kilometre|kilometres|kilometer|kilometers",
        "m": "metre|metres|meter|meters",
        "cm": "cm|centimetres|centimeters",
        "mm": "millimetres|millimeters",
        "miles": "mi|mile|miles",
        "feet": "ft|foot|feet",
        "inches": "inch|inches",
        "km²": "km2|km²|sq km|sq. km|square km|square kilometres|square kilometers",
        "m²": "m2|m²|sq m|square metres|square meters",
        "square miles": "sq mi|square mile|square miles",
        "square feet": "sq ft|sq. ft|square foot|square feet",
        "hectares": "ha|hectare|hectares",
        "acres": "acre|acres",
        "kg": "kg|kilogram|kilograms",
        "tonnes": "tonne|tonnes|metric ton|metric tons",
        "lb": "lb|lbs",
        "km/h": "km/h|kmh|kph|kilometres per hour|kilometers per hour",
        "mph": "mph|miles per hour",
        "m/s": "m/s|metres per second|meters per second",
        "kW": "kw|kilowatt|kilowatts",
        "MW": "mw|megawatt|megawatts",
        "GW": "gw|gigawatt|gigawatts",
        "kWh": "kwh|kilowatt hours",
        "MWh": "mwh|megawatt hours",
        "GWh": "gwh|gigawatt hours",
        "TWh": "twh|terawatt hours",
    }
)
_SIZES = (
    {"mm": 0.001, "cm": 0.01, "m": 1, "km": 1000, "inches": 0.0254, "feet": 0.3048, "miles": 1609.344},
    {
        "m²": 1,
        "km²": 1e6,
        "hectares": 1e4,
        "acres": 4046.856,
        "square miles": 2589988,
        "square feet": 0.092903,
    },
    {"kg": 1, "tonnes": 1000, "lb": 0.453592},
    {"km/h": 1, "mph": 1.609344, "m/s": 3.6},
    {"kW": 1, "MW": 1e3, "GW": 1e6},
    {"kWh": 1, "MWh": 1e3, "GWh": 1e6, "TWh": 1e9},
)


def convert(value: float, unit: str, into: str) -> float | None:
    """The value in another unit, or None if the two measure different things."""
    if unit == into or ("$" in (unit, into) and {unit, into} & _DOLLARS):
        return value
    if (unit, into) == ("°C", "°F"):
        return value * 1.8 + 32
    if (unit, into) == ("°F", "°C"):
        return (value - 32) / 1.8
    return next((value * size[unit] / size[into] for size in _SIZES if unit in size and into in size), None)


def kind(unit: str) -> str:
    """Figures of one kind compete to be what a claim meant; a percentage never stands in for money."""
    if unit in CURRENCIES:
        return "money"
    if unit in ("%", "pp"):
        return "percent"
    if unit in ("°C", "°F"):
        return "temperature"
    return next((next(iter(size)) for size in _SIZES if unit in size), unit)


def scale_name(scale: float | None) -> str:
    return next((name for name, size in SCALES.items() if size == scale), "")
