"""Results as text, HTML and JSON.

`explanation`, `evaluation` and `report` each lay a result out once, as `document` blocks, which
`text` and `html` then render. `json_values` gives the same results to programs.
"""
