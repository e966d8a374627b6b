"""A JSON body's arrays and fields."""
