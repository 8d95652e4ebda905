// Uses the report as a reader does. The cases share one process, and so one Chromium.
require("./cases/address.cjs");
require("./cases/choices.cjs");
require("./cases/diff.cjs");
require("./cases/graph.cjs");
require("./cases/narrow.cjs");
require("./cases/report.cjs");
require("./cases/requests.cjs");
require("./cases/safety.cjs");
require("./cases/search.cjs");
require("./cases/tables.cjs");
require("./cases/time.cjs");
