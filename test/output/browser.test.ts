// Every test that needs a browser. The suites are in one test file, so that they share one launch of each browser.
import "./figures/layout.suite.ts";
import "./report/page/layout.suite.ts";
import "./report/page/map.suite.ts";
import "./report/page/navigation.suite.ts";
import "./report/page/prevalence.suite.ts";
import "./report/page/topics.suite.ts";
