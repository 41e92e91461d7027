# Tables that describe a model.

# The `inputs` of a model or of a study's, and its `mean` on any linear scale.
# A study's has its `domain`, and any `weights`.
mean_surface <- function(x) {
  if (inherits(x, "gi_gp")) {
    mean <- function(unit, ids) gp_predict(x$core, unit)$mean
    return(list(inputs = x$inputs, mean = mean))
  }
  state <- modelled_state(x, "x")
  mean <- function(unit, ids) model_law(outcome_model(state), unit, ids)$mean
  domain <- study_domain(state)
  list(
    inputs = domain$inputs, mean = mean, domain = domain,
    weights = weights_of(state$terms)
  )
}

# `at` gives the values at so many standard deviations from the middle.
with_interval <- function(columns, level, at) {
  ends <- lapply(stats::qnorm((1 + c(-1, 1) * level) / 2), at)
  append(
    columns,
    list(.lower = do.call(pmin, ends), .upper = do.call(pmax, ends)),
    after = match(".sd", names(columns))
  )
}

# Like study_beliefs(), for a normal law on a gi_gp()'s own scale.
model_beliefs <- function(model, mean, sd) {
  list(
    columns = stats::setNames(shown_law(model, mean, sd), c(".mean", ".sd")),
    at = function(z) shown_law(model, mean + z * sd)$mean
  )
}

# The `ids` and `value` of a model's data. Unlike decode(), this leaves a point
# that is out of bounds where it is.
model_data <- function(model) {
  ids <- model$inputs
  for (k in seq_along(ids)) {
    input <- ids[[k]]
    span <- input_span(input)
    value <- span[1] + span[2] * gp_unit(model$core)[, k]
    value <- if (isTRUE(input$log)) exp(value) else value
    whole <- input$type != "real" & abs(value - round(value)) < 1e-6
    ids[[k]] <- ifelse(whole, round(value), value)
  }
  list(
    ids = blank_inactive(model$inputs, ids),
    value = shown_law(model, model$core$y)$mean
  )
}

fit_numbers <- function(x, level) {
  model <- if (inherits(x, "gi_gp")) x else gi_model(x)
  data <- model_data(model)
  # A model of shares holds stand-ins for them.
  if (!inherits(x, "gi_gp") && is_binomial(state_of(x)$problem)) {
    state <- state_of(x)
    data$value <- state$problem$sign * study_evidence(state)$value
  }
  left_out <- gp_leave_one_out(model$core)
  law <- model_beliefs(model, model$core$y - left_out$error, left_out$sd)
  columns <- c(
    list(.value = data$value), with_interval(law$columns, level, law$at)
  )
  list(data = new_frame(c(show_ids(model$inputs, data$ids), columns)))
}

relevance_numbers <- function(model) {
  columns <- list(input = names(model$inputs), relevance = total_effects(model))
  list(
    data = new_frame(take_rows(columns, order(-columns$relevance))),
    weights = model$weights
  )
}

# Sobol's total-effect indices of the posterior mean f, with the inputs spread
# evenly over their ranges: E[(f(x) - f(x with input k redrawn))^2] / 2 Var f,
# which is Jansen's estimator. Unlike lengthscales they compare factors with
# numbers, and see a steady trend. The other parts of a mixture give way to k.
total_effects <- function(model) {
  inputs <- model$inputs
  size <- min(1000, ceiling(30000 / length(inputs)))
  # A Latin hypercube.
  draw <- function(key) {
    vapply(seq_along(inputs), function(k) {
      (random_order(size, c(key, k)) - 0.5) / size
    }, double(size))
  }
  first <- draw(1)
  second <- draw(2)
  tied <- unique(unlist(equation_columns(model$domain)))
  blends <- if (length(tied) > 0) {
    Map(spread_ids, list(model$domain), list(first, second), 1:2)
  }
  mean_at <- function(k) {
    first[, k] <- second[, k]
    ids <- spread_over(inputs, first)
    ids[tied] <- blends[[1]][tied]
    if (any(k %in% tied)) {
      ids <- give_way(model$domain, replace(ids, k, blends[[2]][k]), k)
    }
    model$mean(encode(inputs, ids), ids)
  }
  base <- mean_at(integer())
  moved <- vapply(seq_along(inputs), mean_at, double(size))
  variance <- stats::var(c(base, moved))
  if (variance < 1e-20) {
    return(double(length(inputs)))
  }
  pmin(colMeans((moved - base)^2) / (2 * variance), 1)
}
