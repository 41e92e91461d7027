#' @section Start here:
#' `vignette("gittinsopt")` walks through a first study.
#'
#' | to | use |
#' |---|---|
#' | say what can be tried | [gi_space()], or [gi_candidates()] for a table |
#' | say what a try costs, and is worth | [gi_study()] |
#' | run it by hand | [gi_suggest()], [gi_observe()], [gi_should_stop()] |
#' | run it on a function | [gi_run()] |
#' | read the answer | [gi_best()], [gi_trials()], [plot()][plot.gi_problem] |
#' | do all that in a browser | [gi_dashboard()] |
#'
#' The same verbs drive [gi_race()], which finds the best model on a benchmark,
#' [gi_curves()], which pauses and resumes training runs, and [gi_boxes()].
#'
#' @section Upgrading from 0.1.0:
#' * Stores and saved studies of 0.1.0 open as they are. This release saves
#'   both in format 2, which 0.1.0 refuses. Reading an old store changes
#'   nothing, and the first write raises its format. So upgrade every process
#'   that shares a store, or keep a copy.
#' * The default preset has new models. A seed gives other suggestions than it
#'   did, and a reopened study may estimate, recommend or stop differently.
#'   `preset = "paper"` is unchanged.
#' * [gi_trials()] has a further column, `.stray`. A new space cannot have an
#'   input of that name, or named `.size`, `.block`, `.source`, `.total`,
#'   `.feasible` or `.p_feasible`.
#' * A reply that was cut off, or whose judge gave no grade, is a failure and no
#'   longer a score: see `failures` in [gi_read()] and [gi_chat_evaluator()].
#' * [tune_gittins()] and the [mlr3 tuner][gittins_mlr3] may drop a
#'   configuration before its last resample. `batch = Inf` runs them all.
#'
#' @section Options:
#' * `gittinsopt.threads` (whole number): how many threads score candidates.
#'   The default is 2, or fewer if OpenMP is told so; a fork of a process that
#'   has the package loaded uses 1, as does any fork on Linux. Results do not
#'   depend on it.
#' * `gittinsopt.simd` (logical, or 2): `FALSE` turns off the vector code that
#'   x86-64 and arm64 processors use, so that R's BLAS and LAPACK do the linear
#'   algebra. `2` keeps to two lanes, and so turns off only AVX2. Results differ
#'   in their last bits.
#' * `gittinsopt.fork` (logical): `FALSE` keeps the workers of [gi_run()] from
#'   forking for each evaluation.
#' * `gittinsopt.store_timeout` (number): how many seconds to wait for another
#'   process's write to a store. The default is 60.
#'
#' @section Errors:
#' Every error that the package raises has the class `gittinsopt_error`, leaves
#' the study as it was, and has one of these classes too:
#' * `gittinsopt_error_input`: an argument is wrong.
#' * `gittinsopt_error_state`: the request does not fit what has happened so
#'   far, such as a second, different result for one trial.
#' * `gittinsopt_error_callback`: a function of yours failed, or returned
#'   something unusable.
#' * `gittinsopt_error_limit`: a stated size limit was passed.
#' * `gittinsopt_error_numerical`: a computation could not be carried out.
#' * `gittinsopt_error_format`: a saved study or a store is from a newer
#'   release.
#' * `gittinsopt_error_store`: a store cannot be read or written.
#' * `gittinsopt_error_read`, `gittinsopt_error_write`: a file cannot be read
#'   as a table, or written.
#' * `gittinsopt_error_workers`: a parallel worker cannot be started.
#' * `gittinsopt_error_package`: a suggested package is needed.
#'
#' Its warnings have the class `gittinsopt_warning`, and its messages
#' `gittinsopt_message`.
#'
#' @useDynLib gittinsopt, .registration = TRUE
"_PACKAGE"
