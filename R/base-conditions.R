# Messages are cli templates, evaluated in the caller. Users' text must enter
# them as a value, `{text}`, and never be pasted in, so that braces stay text.
abort <- function(kind, message, ..., .envir = parent.frame()) {
  cli::cli_abort(
    message,
    class = c(paste0("gittinsopt_error_", kind), "gittinsopt_error"),
    ...,
    call = public_call(),
    .envir = .envir
  )
}

warn <- function(kind, message, .envir = parent.frame()) {
  cli::cli_warn(
    message,
    class = c(paste0("gittinsopt_warning_", kind), "gittinsopt_warning"),
    .envir = .envir
  )
}

inform <- function(kind, message, .envir = parent.frame()) {
  cli::cli_inform(
    message,
    class = c(paste0("gittinsopt_message_", kind), "gittinsopt_message"),
    .envir = .envir
  )
}

# The innermost call to a function that users know by name.
public_call <- function() {
  public <- c(
    getNamespaceExports("gittinsopt"),
    "plot", "predict", "residuals", "simulate", "summary", "update"
  )
  for (call in rev(sys.calls())) {
    if (rlang::is_call(call, public)) {
      return(call)
    }
  }
  NULL
}

# `wanted` and `hint` are plain text.
abort_argument <- function(x, arg, wanted, hint = NULL) {
  given <- if (missing(x)) "missing" else describe_value(x)
  abort("input", c(
    "{.arg {arg}} must be {wanted}, not {given}.",
    i = if (!is.null(hint)) "{hint}"
  ))
}

# Refuses the first element of `x` that is `bad`, if any is.
check_elements <- function(x, bad, arg, wanted, hint = NULL) {
  if (any(bad, na.rm = TRUE)) {
    first <- which(bad)[1]
    arg <- if (length(x) > 1) paste0(arg, "[", first, "]") else arg
    abort_argument(x[first], arg, wanted, hint)
  }
  x
}

# Runs a user's function, so that its error names its role.
call_user <- function(role, code) {
  withCallingHandlers(code, error = function(cause) {
    abort("callback", "The {.arg {role}} function failed.", parent = cause)
  })
}

failed_result <- function(rows, failure) {
  list(
    value = rep(NA_real_, nrow(rows)),
    message = paste(conditionMessage(failure), collapse = "\n")
  )
}
