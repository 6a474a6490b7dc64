about: the four points (1, 1) to (4, 4), for following gradient descent by hand
source: Made for reportgen.
licence: CC0
observation: point
columns: {}
example: |
  title: Gradient descent by hand
  data: line
  models:
    - y ~ 0 + x
  gradient_descent:
    scale: false
    start: [0.1]
    learning_rate: 0.01
    compare_rates: [0.001, 0.03, 0.13, 0.14]
