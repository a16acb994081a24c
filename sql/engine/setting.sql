SELECT current_setting({{ name | literal }})
