// Set the page up, and draw whatever its address asks for.
function draw() {
  const [selection, isReviewing] = [readSelection(), ["hits", "listed", "rejected"].includes(address().get("review"))];
  byId("review").hidden = !isReviewing;
  for (const id of ["browse", "sections"]) byId(id).hidden = isReviewing;
  if (isReviewing) return drawReview(selection);
  drawControls(selection);
  drawConcordance(selection);
  drawRates(selection);
  drawGovernors(selection);
}

byId("summary").textContent = [
  `${formatCount(data.total)} in ${formatCount(data.words)} ${data.unit}${data.filters && ` (${data.filters})`}.`,
  data.copies,
  data.reviews,
  data.hits.length < data.total && `The concordance is a random sample of ${formatCount(data.hits.length)}.`,
  !data.finished && "The run is not complete.",
].filter(Boolean).join(" ");
byId("unit").textContent = data.unit;
byId("by").append(...data.fields.map((field) => new Option(field.name === "shard" ? "file (shard)" : field.name, field.name)));
byId("by").addEventListener("change", () => go({ by: byId("by").value, hit: null }));
byId("download").addEventListener("click", () => download(readSelection().hits, "sluices.csv"));
for (const link of byId("sections").children) link.addEventListener("click", () => showSection(link.dataset.section));
addFilters();
addReview();
addEventListener("popstate", draw);
// This comes after the browser has put back any values that the controls had.
addEventListener("pageshow", () => {
  readStorage();
  draw();
});
addEventListener("storage", ({ key }) => {
  readStorage(key);
  if (!document.activeElement.matches("input")) draw();
});
addEventListener("beforeunload", (event) => [...unsaved].some((key) => key !== "reviewer" && key !== "browser") && event.preventDefault());
