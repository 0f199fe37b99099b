package viewstate

// The views of markers that others lead to.
const (
	Markers ViewID = "markers"
	Network ViewID = "network"
)

// The options that hold what those views have selected, as a key from marker.Index.Key.
const (
	SelectedMarker  = "markers.selected"
	SelectedRequest = "network.selected"
)

// RequestSearch is the option that holds the Network view's search.
const RequestSearch = "network.search"

// MarkerSearch is the option that holds the Markers view's search.
const MarkerSearch = "markers.search"

// PageLoads is the option that is set if the Network view sums up the page loads instead of listing requests.
const PageLoads = "network.pageLoads"

// The options that filter the log in the Markers view. They hold the name of a module and of a level.
const (
	LogModule = "markers.logModule"
	LogLevel  = "markers.logLevel"
)
