format: jb-book
root: index
parts:
  - caption: Before you start
    chapters:
      - file: chapters/setup
      - file: chapters/00-refresher
  - caption: Fitting a line
    numbered: true
    chapters:
      - file: chapters/01-model
      - file: chapters/02-cost
      - file: chapters/03-gradient-descent
      - file: chapters/04-feature-scaling
      - file: chapters/05-learning-rate
      - file: chapters/06-normal-equation
      - file: chapters/07-polynomial-features
  - caption: Learning well
    numbered: true
    chapters:
      - file: chapters/08-evaluation
      - file: chapters/09-regularization
      - file: chapters/10-stochastic-descent
  - caption: Statistics
    numbered: true
    chapters:
      - file: chapters/11-diagnostics
      - file: chapters/12-noise
      - file: chapters/13-inference
      - file: chapters/14-causes
  - caption: In practice
    numbered: true
    chapters:
      - file: chapters/15-numerical-accuracy
      - file: chapters/16-capstone
      - file: chapters/17-your-own-data
  - caption: After the book
    chapters:
      - file: chapters/next-steps
      - file: playground
  - caption: Exercises
    chapters:
      - file: exercises/index # `make refresh` lists the sets below, to follow the chapters
      - file: exercises/01-model
      - file: exercises/02-cost
      - file: exercises/03-gradient-descent
      - file: exercises/04-feature-scaling
      - file: exercises/05-learning-rate
      - file: exercises/06-normal-equation
      - file: exercises/07-polynomial-features
      - file: exercises/review-1
      - file: exercises/08-evaluation
      - file: exercises/09-regularization
      - file: exercises/10-stochastic-descent
      - file: exercises/review-2
      - file: exercises/11-diagnostics
      - file: exercises/12-noise
      - file: exercises/13-inference
      - file: exercises/14-causes
      - file: exercises/15-numerical-accuracy
      - file: exercises/review-3
      - file: exercises/16-capstone
      - file: exercises/17-your-own-data
  - caption: Reference
    chapters:
      - file: reference/notation
      - file: reference/formulas
      - file: reference/troubleshooting
      - file: reference/glossary
      - file: reference/api
  - caption: For instructors
    chapters:
      - file: instructors/guide
      - file: instructors/chapters
      - file: instructors/slides
      - file: instructors/assignments
      - file: instructors/capstone-rubric
      - file: instructors/own-edition
