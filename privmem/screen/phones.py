"""Telling phone numbers from other numbers."""

_REGIONS = ("US", "GB", "TW", "CN", "JP")


def is_phone_number(number: str) -> bool:
    """Whether it can be dialled: from anywhere if it starts with `+`, else within a country that privmem speaks for."""
    import phonenumbers

    try:
        regions = (None,) if number.startswith("+") else _REGIONS
        return any(phonenumbers.is_valid_number(phonenumbers.parse(number, region)) for region in regions)
    except phonenumbers.NumberParseException:
        return False
