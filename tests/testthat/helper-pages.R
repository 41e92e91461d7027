# What the browser tests share: one browser, and one dashboard on one store.

browsing <- new.env()

start_browsing <- function() {
  skip_without_browser()
  if (is.null(browsing$page)) {
    env <- teardown_env()
    home <- withr::local_tempdir(.local_envir = env)
    browsing$store <- file.path(home, "R", "gittinsopt", "studies.sqlite")
    browsing$app <- local_app(env = env, home = home, function(home) {
      Sys.setenv(R_USER_DATA_DIR = home)
      set.seed(1)
      gi_dashboard()
    })
    browsing$page <- local_browser(env)
  }
  browsing$page
}

# Stores `x`, and opens it in the browser.
show_study <- function(x, name, part = NULL) {
  dir.create(dirname(browsing$store), FALSE, recursive = TRUE)
  x <- gi_store(x, browsing$store, name)
  browsing$page$visit(paste0(browsing$app$url, "/?study=", name))
  if (!is.null(part)) turn_to(part)
  x
}

turn_to <- function(name, within = "") {
  browsing$page$click(sprintf("%s .nav a[data-value='%s']", within, name))
}

unfold <- function(title) {
  summary <- "$('summary:visible').filter((k, e) =>
                e.innerText.startsWith(arguments[0]))"
  browsing$page$until(paste0(summary, ".length"), title)
  browsing$page$js(paste0(summary, ".parent().prop('open', true)"), title)
}

select_option <- function(name, value, form = NULL) {
  browsing$page$set(field(name, form), value)
}

# Puts each of `...` into the field of its name. page$type() presses real keys.
fill <- function(..., form = NULL) {
  texts <- list(...)
  for (name in names(texts)) {
    browsing$page$set(field(name, form), texts[[name]])
  }
}

# Enter moves down the column.
record <- function(rows, values) {
  first <- field(paste0("value:", rows$.trial[1]), "results")
  browsing$page$type(first, paste(values, collapse = "\ue007"))
  browsing$page$press("record")
}

text_file <- function(name, lines, encoding = "UTF-8") {
  path <- file.path(tempdir(), name)
  text <- paste0(lines, "\r\n", collapse = "")
  writeBin(iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]], path)
  path
}

expect_quiet_page <- function(app = browsing$app) {
  page <- browsing$page
  errors <- grep("favicon", page$errors(), value = TRUE, invert = TRUE)
  logged <- grep("Error|Warning", readLines(app$log), value = TRUE)
  expect_identical(c(errors, logged), character())
  fetched <- page$js("return performance.getEntriesByType('resource')")$name
  expect_true(all(startsWith(fetched, app$url)))
}

# Text whose contrast is below WCAG's 4.5, whatever needs scrolling sideways,
# and any of R's names.
page_faults <- "
  const rgb = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const light = (colour) => rgb(colour).slice(0, 3)
    .map((x) => x <= 10 ? x / 3294 : ((x / 255 + 0.055) / 1.055) ** 2.4)
    .reduce((sum, x, k) => sum + x * [0.2126, 0.7152, 0.0722][k], 0.05);
  const behind = (node) => !node ? 'rgb(255, 255, 255)' :
    rgb(getComputedStyle(node).backgroundColor)[3] === 0 ?
      behind(node.parentElement) : getComputedStyle(node).backgroundColor;
  const faults = [];
  for (const node of document.querySelectorAll('html, body *')) {
    if (!node.checkVisibility()) continue;
    const part = node.placeholder ? '::placeholder' : null;
    const text = node.placeholder || Array.from(node.childNodes)
      .map((child) => child.nodeType === 3 ? child.data.trim() : '').join('');
    const ratio = text &&
      light(getComputedStyle(node, part).color) / light(behind(node));
    if (text && Math.max(ratio, 1 / ratio) < 4.5) faults.push('Faint: ' + text);
    if (node.matches('html, .gi-scroll') &&
        node.scrollWidth > node.clientWidth) {
      faults.push('Too wide: ' + (node.id || node.tagName));
    }
  }
  return faults.concat(document.body.innerText.match(/gi_\\w+|`.*`/g) || []);"

# Checks the page as it stands, on a phone and on a desktop. With
# GITTINSOPT_SCREENSHOTS set to a folder, it keeps a picture of each.
look_over <- function(name) {
  page <- browsing$page
  folder <- Sys.getenv("GITTINSOPT_SCREENSHOTS")
  widths <- c(phone = 360, desktop = 1240)
  for (device in names(widths)) {
    page$resize(widths[[device]])
    if (nzchar(folder)) {
      Sys.sleep(1.5)
      page$until("!$('html').hasClass('shiny-busy')")
      height <- page$js("return document.body.scrollHeight")
      page$resize(widths[[device]], height)
      Sys.sleep(0.5)
      page$until("!$('html').hasClass('shiny-busy')")
      page$screenshot(file.path(folder, paste0(name, "-", device, ".png")))
    }
    faults <- as.character(unlist(page$js(page_faults)))
    expect_identical(faults, character(), label = paste(name, "on a", device))
  }
}
