about: 16 years of the United States economy, 1947 to 1962, with highly collinear predictors
source: >-
  Longley (1967), Journal of the American Statistical Association 62, 819–841, as given in the NIST Statistical
  Reference Datasets. Columns are renamed.
licence: public domain
observation: annual record
columns:
  employed: {label: total employment, unit: thousand people}
  deflator: {label: GNP price deflator, unit: points}
  gnp: {label: gross national product, unit: $ million}
  unemployed: {label: level of unemployment, unit: thousand people}
  armed_forces: {label: size of the armed forces, unit: thousand people}
  population: {label: population aged 14 and over, unit: thousand people}
  year: {label: year, unit: years}
example: |
  title: Employment in the United States, 1947 to 1962
  data: longley
  models:
    - employed ~ gnp
    - employed ~ .
