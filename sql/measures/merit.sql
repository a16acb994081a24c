{# A row's standing by one measure, given as `value`: the greater, the earlier in the ranking. #}
{% if better == "lower" %}
-({{ value }})
{% elif better == "further" %}
{{ "-" if negative }}sign({{ leverage }}) * ({{ value }})
{% else %}
{{ "-" if negative }}({{ value }})
{% endif %}
