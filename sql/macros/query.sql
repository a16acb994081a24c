WITH {{ steps }}SELECT * FROM {{ result }}
