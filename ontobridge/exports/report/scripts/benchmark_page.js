import { linkCurves } from "./curves.js";
import { all } from "./dom.js";
import { makeSortable } from "./sorting.js";

all("table.sortable").forEach(makeSortable);
linkCurves(all("[data-curve]"));
