import "./panel";
import "./report";
