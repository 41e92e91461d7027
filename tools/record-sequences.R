# Records the default preset's suggestions anew, with the installed package. A
# case's "paper" rows are written once, and then kept.
# Usage: Rscript tools/record-sequences.R
library(gittinsopt)
`%||%` <- rlang::`%||%`
source(file.path("tests", "testthat", "helper-sequences.R"))
file <- file.path("tests", "testthat", "sequences.csv")
known <- if (file.exists(file)) {
  utils::read.csv(file, colClasses = c(choice = "character"))
}
record <- lapply(names(sequence_cases()), function(name) {
  paper <- known[known$case == name & known$preset == "paper", ]
  rbind(
    recorded_sequence(name, "default"),
    if (NROW(paper) > 0) paper else recorded_sequence(name, "paper")
  )
})
utils::write.csv(do.call(rbind, record), file, row.names = FALSE)
