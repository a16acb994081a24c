{# A Spark row cannot hold a string of billions of bits, so a node's baskets lie in many rows, as
   mining/words/count.sql describes. Each row is joined on its own, wherever it lies. #}
{% set width = 4 %}
