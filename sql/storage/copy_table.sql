CREATE TABLE {{ copy }} AS
{{ rows }}
