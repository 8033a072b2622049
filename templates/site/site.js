"use strict";

// Every page works without this script, which only adds conveniences.
(() => {
  const byId = (id) => document.getElementById(id);

  function openTarget() {
    const target = document.querySelector(":target");
    if (target?.matches("a.moved"))
      location.replace(target.href);
    const details = target?.closest("details");
    if (details && !details.open) {
      details.open = true;
      target.scrollIntoView();
    }
  }

  function offerCopy(button, box) {
    button.hidden = false;
    button.addEventListener("click", async () => {
      box.select();
      // The clipboard's interface exists only on secure pages.
      const copied = await navigator.clipboard?.writeText(box.value).then(() => true, () => false) ||
                     document.execCommand("copy");
      button.textContent = copied ? "Copied" : "Selected: copy it with the keyboard";
    });
  }

  function offerFilter(box, rows) {
    function filter() {
      const words = box.value.toLowerCase().split(/[\s*]+/);
      for (const row of rows)
        row.hidden = !words.every((word) => row.cells[0].textContent.toLowerCase().includes(word));
      const shown = rows.filter((row) => !row.hidden).length;
      byId("filter-count").textContent = box.value ? `${shown} of ${rows.length} builders` : "";
    }
    box.parentElement.hidden = false;
    box.addEventListener("input", filter);
    addEventListener("pageshow", () => setTimeout(filter)); // Back restores the box's text
  }

  openTarget();
  addEventListener("hashchange", openTarget);
  if (byId("copy"))
    offerCopy(byId("copy"), byId("bug-report"));
  if (byId("filter"))
    offerFilter(byId("filter"), [...byId("builder-table").tBodies[0].rows]);
})();
