# Drives headless Chromium through chromedriver's WebDriver API, on loopback.
# Processes end when the frame `env` does. inst/bench/dashboard.R uses this too.

skip_without_browser <- function() {
  skip_if(Sys.getenv("GITTINSOPT_BROWSER") == "", "see tools/suite-browser.R")
}

# Polls until `ready()` is TRUE.
wait_for <- function(ready, what, seconds = 120) {
  deadline <- Sys.time() + seconds
  while (!isTRUE(ready())) {
    if (Sys.time() > deadline) {
      stop("Gave up waiting for ", what, call. = FALSE)
    }
    Sys.sleep(0.05)
  }
}

# The port that a new process names in its log.
logged_port <- function(process, log, pattern) {
  found <- function() grep(pattern, readLines(log, warn = FALSE), value = TRUE)
  wait_for(function() length(found()) > 0 || !process$is_alive(), "a port")
  if (length(found()) == 0) {
    stop(paste(readLines(log), collapse = "\n"))
  }
  sub(paste0(".*", pattern, "([0-9]+).*"), "\\1", found()[1])
}

# Serves the app that `make(...)` returns from another R process.
local_app <- function(make, ..., env = parent.frame()) {
  log <- withr::local_tempfile(lines = "", .local_envir = env)
  environment(make) <- globalenv()
  process <- callr::r_bg(
    function(make, ...) {
      library(gittinsopt)
      shiny::runApp(make(...), launch.browser = FALSE)
    },
    list(make, ...),
    stdout = log, stderr = "2>&1"
  )
  withr::defer(process$kill(), env)
  port <- logged_port(process, log, "Listening on http://127.0.0.1:")
  list(url = paste0("http://127.0.0.1:", port), log = log, process = process)
}

webdriver <- function(url, body = NULL, method = "POST") {
  handle <- curl::new_handle(customrequest = method, noproxy = "*")
  if (method == "POST") {
    json <- jsonlite::toJSON(body, auto_unbox = TRUE)
    curl::handle_setopt(handle, postfields = if (is.null(body)) "{}" else json)
  }
  answer <- curl::curl_fetch_memory(url, handle)
  text <- rawToChar(answer$content)
  Encoding(text) <- "UTF-8"
  value <- jsonlite::fromJSON(text)$value
  if (answer$status_code != 200) {
    stop(value$message, call. = FALSE)
  }
  value
}

browser_options <- function(folder) {
  found <- Sys.which(c("chromium", "chromium-browser", "google-chrome"))
  list(
    binary = found[nzchar(found)][[1]],
    prefs = list(download.default_directory = folder),
    args = c(
      "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
      "--disable-background-networking", "--disable-component-update",
      "--disable-sync", "--disable-extensions", "--disable-smooth-scrolling",
      "--disable-dev-shm-usage", "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--window-size=1240,1100", paste0("--user-data-dir=", folder, "/profile"),
      if (Sys.info()[["effective_user"]] == "root") "--no-sandbox"
    )
  )
}

local_browser <- function(env = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = env)
  log <- file.path(folder, "driver.log")
  driver <- processx::process$new(
    Sys.which("chromedriver"), "--port=0",
    stdout = log, stderr = "2>&1", cleanup_tree = TRUE
  )
  withr::defer(driver$kill_tree(), env)
  port <- logged_port(driver, log, "started successfully on port ")
  url <- paste0("http://127.0.0.1:", port, "/session")
  session <- webdriver(url, list(capabilities = list(alwaysMatch = list(
    `goog:chromeOptions` = browser_options(folder),
    `goog:loggingPrefs` = list(browser = "SEVERE"),
    timeouts = list(script = 120000)
  ))))
  url <- paste0(url, "/", session$sessionId)
  withr::defer(webdriver(url, method = "DELETE"), env)
  browser_verbs(function(path, ...) webdriver(paste0(url, path), ...), folder)
}

# Waiting in the page takes one round trip, where polling it takes many.
page_watch <- "
  const done = arguments[arguments.length - 1], end = Date.now() + 5000;
  let found;
  const look = () => {
    const value = (%s);
    if (value) done(value instanceof Element ? value : true);
    else if (Date.now() > end) done(null);
    else setTimeout(look, 10);
  };
  look();"

page_left <- "unloaded|navigat|detached|timeout|no such execution context"

browser_verbs <- function(command, folder) {
  js <- function(script, ...) {
    command("/execute/sync", list(script = script, args = list(...)))
  }
  # The expression's value, once it has one. Leaving a page ends its watch.
  until <- function(script, ..., seconds = 120) {
    watch <- list(script = sprintf(page_watch, script), args = list(...))
    answer <- NULL
    wait_for(function() {
      answer <<- tryCatch(
        command("/execute/async", watch),
        error = function(e) if (!grepl(page_left, conditionMessage(e))) stop(e)
      )
      !is.null(answer)
    }, paste(c(script, ...), collapse = " "), seconds)
    invisible(answer)
  }
  # A redraw can replace an element between finding and using it.
  act <- function(selector, verb, body = NULL, tries = 5) {
    found <- until(
      "(found = document.querySelector(arguments[0])) &&
       (found.scrollIntoView({block: 'center'}), found)", selector
    )
    tryCatch(
      command(paste0("/element/", found[[1]], "/", verb), body),
      error = function(cause) {
        if (tries == 1) stop(cause) else act(selector, verb, body, tries - 1)
      }
    )
  }
  text <- function(selector) {
    js("return $(arguments[0]).get().map(e => e.innerText).join(' ')", selector)
  }
  loaded <- function() {
    until("window.$ &&
           $('.gi-verdict, #home-studies > *, .shiny-output-error').length")
  }
  list(
    command = command, js = js, until = until, text = text, loaded = loaded,
    visit = function(url) {
      command("/url", list(url = url))
      loaded()
    },
    reload = function() {
      command("/refresh")
      loaded()
    },
    click = function(selector) act(selector, "click"),
    press = function(action, within = "") {
      act(sprintf("%s [data-gi-action='%s']", within, action), "click")
      until("window.$ && !$('.gi-busy').length")
    },
    # Control-A first, to type over what is there.
    type = function(selector, keys) {
      act(selector, "value", list(text = paste0("\ue009a\ue000", keys)))
    },
    # As typing or choosing would, at a tenth of the cost, once it is shown.
    set = function(selector, text) {
      until(
        "(found = document.querySelector(arguments[0])) &&
         found.checkVisibility() && !found.disabled &&
         (found.value = arguments[1], found.value === arguments[1]) &&
         found.dispatchEvent(new Event('input', {bubbles: true}))",
        selector, text
      )
    },
    paste = function(selector, text) {
      act(selector, "click")
      js(
        "const clipboardData = new DataTransfer();
         clipboardData.setData('text', arguments[0]);
         const options = {clipboardData, bubbles: true, cancelable: true};
         document.activeElement
           .dispatchEvent(new ClipboardEvent('paste', options));", text
      )
    },
    resize = function(width, height = 1000) {
      command("/goog/cdp/execute", list(
        cmd = "Emulation.setDeviceMetricsOverride", params = list(
          width = width, height = height, deviceScaleFactor = 1, mobile = FALSE
        )
      ))
    },
    value = function(selector) js("return $(arguments[0]).val()", selector),
    upload = function(selector, path) {
      js("$('.gi-notice').remove()")
      act(selector, "value", list(text = normalizePath(path)))
    },
    download = function(selector, name) {
      unlink(file.path(folder, name))
      until("$(arguments[0]).attr('href')", selector)
      act(selector, "click")
      wait_for(function() file.exists(file.path(folder, name)), name)
      file.path(folder, name)
    },
    # Waits for the text, so a failure shows what was there instead.
    shows = function(selector, wanted) {
      try(silent = TRUE, until(
        "window.$ && $(arguments[0]).get().map(e => e.innerText).join(' ')
           .includes(arguments[1])", selector, wanted,
        seconds = 30
      ))
      testthat::expect_match(text(selector), wanted, fixed = TRUE)
    },
    screenshot = function(path) {
      image <- command("/screenshot", method = "GET")
      writeBin(jsonlite::base64_dec(image), path)
    },
    errors = function() command("/se/log", list(type = "browser"))$message
  )
}

field <- function(name, form = NULL) {
  within <- if (!is.null(form)) sprintf("[data-gi-form='%s'] ", form)
  paste0(within, sprintf("[data-gi-field='%s']", name))
}
