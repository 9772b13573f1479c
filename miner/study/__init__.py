"""Study a mined run: select its sluices, compute rates, review samples, and write exports and the report."""
