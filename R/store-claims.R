# Which process holds each suggestion. That is no part of the log, so taking a
# suggestion over changes nothing that comes after it.

write_claims <- function(db, study, suggestion) {
  insert_rows(db, "claims", c(
    list(study = study, suggestion = suggestion, time = clock()),
    this_process()
  ))
}

# The claims on pending suggestions, and whether each is `mine` or `alive`.
read_claims <- function(db, state) {
  pending <- unique(state$ledger$suggestion[state$pending])
  claims <- reading_store(db, select_rows(
    db, "claims", names(store_tables$claims)[-1],
    sprintf("study = $1 AND suggestion IN (%s)", toString(c(0L, pending))),
    state$link$study
  ))
  here <- this_process()
  holder <- paste(claims$host, claims$pid, claims$process)
  first <- which(!duplicated(holder))
  alive <- vapply(first, function(k) {
    is_alive(claims$host[k], claims$pid[k], claims$process[k], here)
  }, NA)
  claims$alive <- alive[match(holder, holder[first])]
  claims$mine <- holder == paste(here$host, here$pid, here$process)
  claims
}
