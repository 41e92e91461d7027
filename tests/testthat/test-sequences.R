# The record is from release 0.1.0. Its "paper" rows never change. When a
# default improves, tools/record-sequences.R rewrites the others.
recorded <- utils::read.csv(
  test_path("sequences.csv"),
  colClasses = c(choice = "character")
)

for (name in names(sequence_cases())) {
  test_that(paste0("the case '", name, "' makes the recorded suggestions"), {
    skip_on_cran()
    for (preset in c("default", "paper")) {
      expect_equal(
        recorded_sequence(name, preset),
        recorded[recorded$case == name & recorded$preset == preset, ],
        tolerance = 1e-4, ignore_attr = TRUE
      )
    }
  })
}
