import { all } from "./dom.js";
import { makeSortable } from "./sorting.js";

all("table.sortable").forEach(makeSortable);
