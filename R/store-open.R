#' Open a stored study
#'
#' `gi_open()` gives a handle on a study in a store, from any process. Every
#' verb first reads what other processes have written since. `gi_studies()`
#' lists a store's studies. Neither changes the store.
#'
#' A store holds no code, so opening one runs nothing, and your own functions
#' must be passed again. Without them the study can be read and can record
#' results, but cannot suggest, and its stopping rule may not fire. If the cost
#' function or the constraint is lacking, [gi_status()] has no `index`, and
#' predictions assume no constraint, and costs like those that came with the
#' results. If none did, they have no `.cost` or `.index`.
#'
#' @param store The path of an SQLite file, or a DBI connection from RSQLite or
#'   RPostgres.
#' @param name A string: the study's name. It may be `NULL` if the store holds
#'   one study.
#' @param ... The study's own functions, if it has any, by name: `cost` (the
#'   latest), `constraint`, `acquisition`, `stopping` and `surrogate`. For the
#'   last three, give the object that holds them, or a rule's function.
#' @return `gi_open()` returns a study. `gi_studies()` returns a data frame with
#'   a row for each: its `name`, its `kind` (`"study"`, `"race"`, `"boxes"` or
#'   `"curves"`), its `version` (see [gi_version()]), and the times when it was
#'   `created` in the store and last `changed`.
#' @seealso [gi_store()], and `vignette("stores", package = "gittinsopt")`.
#' @examplesIf rlang::is_installed("RSQLite")
#' file <- tempfile(fileext = ".sqlite")
#' price <- function(p) 1 + p$x
#' study <- gi_study(
#'   gi_space(x = gi_real(0, 1)), "minimize",
#'   cost = price, budget = 10, store = file, name = "pilot"
#' )
#' gi_studies(file)
#'
#' same <- gi_open(file, "pilot", cost = price)
#' gi_suggest(same)
#' gi_status(study)$pending
#' unlink(file)
#' @export
gi_open <- function(store, name = NULL, ...) {
  name <- check_study_name(name)
  given <- rlang::list2(...)
  place <- new_place(store)
  with_database(place, function(db) {
    entry <- find_entry(db, name)
    check_pages(db)
    stored <- read_study(db, entry)
    linked_handle(db, place, entry, with_given_functions(stored, given))
  })
}

#' @rdname gi_open
#' @export
gi_studies <- function(store) {
  with_database(new_place(store), function(db) {
    studies <- list()
    if (is_store(db)) {
      studies <- reading_store(db, ask_sql(
        db,
        "SELECT s.name, s.kind, s.events, s.created, e.time
         FROM gittinsopt_studies s LEFT JOIN gittinsopt_events e
           ON e.study = s.study AND e.event = s.events ORDER BY s.study"
      ))
    }
    created <- as.double(studies$created)
    new_frame(list(
      name = reading_store(db, decode_text(studies$name)),
      kind = as.character(studies$kind), version = as.integer(studies$events),
      created = .POSIXct(created),
      changed = .POSIXct(pmax(created, as.double(studies$time), na.rm = TRUE))
    ))
  })
}

#' Has a study changed?
#'
#' The number of changes so far, by any process. It fits no model, so it is
#' cheap enough to poll.
#'
#' @inheritParams gi_suggest
#' @return An integer, which grows with every change.
#' @examples
#' study <- gi_study(gi_space(x = gi_real(0, 1)), "minimize", budget = 10)
#' gi_observe(study, gi_suggest(study), 0.4)
#' gi_version(study)
#' @export
gi_version <- function(x) {
  state_of(x)$version
}

find_entry <- function(db, name) {
  if (!is_store(db)) {
    abort_not_store(db)
  }
  studies <- read_catalogue(db)
  found <- if (is.null(name)) studies$study > 0 else studies$name == name
  if (sum(found) != 1) {
    known <- reading_store(db, decode_text(studies$name))
    abort("store", c(
      if (is.null(name)) {
        "Give a {.arg name}: the store {db$label} has {length(known)} studies."
      } else {
        "The store {db$label} has no study {list_values(decode_text(name))}."
      },
      i = if (length(known) > 0) "Its studies are {list_values(known)}."
    ))
  }
  take_rows(studies, found)
}

# A list of its `format`, `class`, `problem`, `terms` and `log`.
read_study <- function(db, entry) {
  reading_store(db, {
    stored <- read_details(db, entry$study, 0L, 0L)[[1]]
    require_intact(is_number(stored[["format"]]))
    check_handle_format(stored$format)
    require_intact(is_definition(stored))
    stored$log <- list()
    if (entry$events > 0) {
      stored$log <- read_events(
        db, entry$study, 1L, entry$events, stored$problem$columns, 0L
      )
    }
    stored
  })
}

is_definition <- function(stored) {
  class <- stored[["class"]]
  problem <- stored[["problem"]]
  all(
    is.character(class), startsWith(class, "gi_"), "gi_problem" %in% class,
    is.list(problem), any(endsWith(class(problem), "_problem")),
    is.character(problem[["columns"]]), is_number(problem[["seed"]]),
    rlang::is_bare_list(stored[["terms"]]), is_number(stored$terms[["budget"]])
  )
}

# A cost or constraint function is for the latest terms that set one.
with_given_functions <- function(stored, given) {
  updates <- which(unlist(field_of(stored$log, "type")) == "update")
  latest <- vapply(c("cost", "constraint"), function(role) {
    max(Filter(function(k) !is.null(stored$log[[k]]$terms[[role]]), updates), 0)
  }, 0)
  latest <- latest[latest > 0]
  current <- c(unclass(stored$problem), stored$terms)
  current <- current[!role_of(names(current)) %in% names(latest)]
  for (role in names(latest)) {
    current[role] <- stored$log[[latest[role]]]$terms[role]
  }
  given <- check_given_functions(given, functions_by_role(current))
  first <- given[!names(given) %in% names(latest)]
  stored$problem <- fill_functions(stored$problem, first)
  stored$terms <- fill_functions(stored$terms, first)
  for (role in names(latest)) {
    stored$log[[latest[role]]]$terms[role] <-
      fill_functions(current[role], given)
  }
  stored
}

linked_handle <- function(db, place, entry, stored) {
  x <- new_handle(
    stored$problem, stored$terms, stored$class, stored$log, stored$format
  )
  state <- reading_store(db, known_state(x))
  state$link <- new_link(place, entry)
  x
}
