(source{% for parameter in parameters[1:] %}, {{ parameter.name | identifier }} := {{ parameter.default | literal }}{% endfor %})
