"""A name, a source, options and a budget in; a reply out. Every door stands on this."""
