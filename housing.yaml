title: House prices and the number of rooms
data: housing
models:
  - price ~ room_num
  - price ~ room_num + lstat + pupil_teacher + crime_rate + nox + distance + river
