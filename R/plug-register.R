# Adds our entries to the hosts' dictionaries, whichever is loaded first, and
# without loading any host.

host_dictionaries <- c(
  bbotk = "mlr_optimizers", mlr3tuning = "mlr_tuners",
  mlr3mbo = "mlr_acqfunctions"
)

host_entries <- function(host) {
  switch(host,
    bbotk = list(gittins = new_bbotk_optimizer),
    mlr3tuning = list(gittins = new_mlr3_tuner),
    mlr3mbo = list(pbgi = new_mbo_pbgi, logeipc = new_mbo_logeipc)
  )
}

# Listing a dictionary builds every entry, so ours must stay out of a host that
# is too old to build them.
is_usable_host <- function(host) {
  least <- c(bbotk = "1.0.0", mlr3tuning = "1.0.0", mlr3mbo = "1.1.0")
  isNamespaceLoaded(host) &&
    package_version(getNamespaceVersion(host)) >= least[[host]]
}

# A hook is also given the package's path.
register_with <- function(host, ...) {
  if (is_usable_host(host)) {
    dictionary <- getExportedValue(host, host_dictionaries[[host]])
    entries <- host_entries(host)
    for (key in names(entries)) {
      dictionary$add(key, entries[[key]])
    }
  }
}

unregister_from <- function(host) {
  event <- packageEvent(host, "onLoad")
  hooks <- getHook(event)
  setHook(event, hooks[!vapply(hooks, identical, NA, register_with)], "replace")
  if (is_usable_host(host)) {
    dictionary <- getExportedValue(host, host_dictionaries[[host]])
    for (key in intersect(names(host_entries(host)), dictionary$keys())) {
      dictionary$remove(key)
    }
  }
}

.onLoad <- function(libname, pkgname) {
  for (host in names(host_dictionaries)) {
    register_with(host)
    setHook(packageEvent(host, "onLoad"), register_with)
  }
}

.onUnload <- function(libpath) {
  for (host in names(host_dictionaries)) {
    unregister_from(host)
  }
}
