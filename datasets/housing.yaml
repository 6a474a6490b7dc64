about: 506 census tracts of the Boston area in 1970
source: >-
  Harrison and Rubinfeld (1978), with the corrected prices of Gilley and Pace (1996), from the R package spData.
  Columns are renamed, and the original's column B, which builds in an assumption about racial segregation, is left
  out. The census recorded values above $50,000 as $50,000.
licence: CC0
observation: census tract
columns:
  price: {label: median home value, unit: $1000}
  room_num: {label: number of rooms per dwelling, unit: rooms}
  crime_rate: {label: per-capita crime rate}
  large_lots: {label: share of land zoned for large lots, unit: "%"}
  industry: {label: share of non-retail business land, unit: "%"}
  river: {label: Charles River frontage}
  nox: {label: nitric oxides concentration, unit: parts per 10 million}
  age: {label: share of homes built before 1940, unit: "%"}
  distance: {label: distance to employment centres}
  highway_access: {label: highway access index}
  tax: {label: property tax rate, unit: "$ per $10,000"}
  pupil_teacher: {label: number of pupils per teacher, unit: pupils}
  lstat: {label: lower-status share of the population, unit: "%"}
  town: {label: town}
example: |
  title: House prices and the number of rooms
  data: housing
  models:
    - price ~ room_num
    - price ~ room_num + lstat + pupil_teacher + crime_rate + nox + distance + river
