package marker

import "tokay/model"

var (
	inChartAndTable = []string{string(InChart), string(InTable)}
	alsoInOverview  = []string{string(InChart), string(InTable), string(inOverview)}
	alsoInMemory    = []string{string(InChart), string(InTable), string(InMemoryTrack)}
	alsoInFileStrip = []string{string(InChart), string(InTable), string(InFileStrip)}
)

func field(key, label, format string) model.MarkerField {
	return model.MarkerField{Key: key, Label: label, Format: format}
}

// joinedSchemas describe the markers that pairing makes of several rows. They outrank a
// profile's own, which know only the rows.
var joinedSchemas = []model.MarkerSchema{
	{
		Name: networkType, Display: inChartAndTable, ChartLabel: "{marker.data.URI}",
		TableLabel: "{marker.data.requestMethod} {marker.data.URI} {marker.data.responseStatus}",
		Fields: []model.MarkerField{
			field("URI", "URL", "url"), field("RedirectURI", "Redirected to", "url"), field("requestMethod", "Method", "string"),
			field("status", "State", "string"), field("responseStatus", "Response status", "string"),
			field("requestStatus", "Result", "string"), field("contentType", "Content type", "string"),
			field("count", "Transferred", "bytes"), field("cache", "Cache", "string"), field("httpVersion", "Protocol", "string"),
			field("pri", "Priority", "integer"), field("classOfService", "Class of service", "string"),
			field("renderBlocking", "Rendering", "string"),
		},
	},
	{
		Name: ipcType, Display: inChartAndTable, ChartLabel: "{marker.data.messageType}",
		TableLabel: "{marker.data.messageType}, {marker.data.niceDirection}", TooltipLabel: "IPC {marker.data.niceDirection}",
		Fields: []model.MarkerField{
			field("messageType", "Message", "string"), field("sync", "Synchronous", "string"),
			field("sendThreadName", "From", "string"), field("recvThreadName", "To", "string"), field("otherPid", "Other process", "pid"),
		},
	},
	{
		Name: model.ScreenshotType, Display: inChartAndTable, TableLabel: "{marker.data.windowWidth} × {marker.data.windowHeight}",
		Fields: []model.MarkerField{
			field("windowID", "Window", "string"), field("windowWidth", "Width", "integer"), field("windowHeight", "Height", "integer"),
			{Key: "url", Format: "unique-string", Hidden: true},
		},
	},
}

// olderSchemas describe the common types of the years before profiles carried schemas.
var olderSchemas = []model.MarkerSchema{
	{Name: "GCMajor", Display: alsoInMemory},
	{Name: "GCMinor", Display: alsoInMemory},
	{Name: "GCSlice", Display: alsoInMemory},
	{Name: "tracing", Display: alsoInOverview, Fields: []model.MarkerField{field("category", "Type", "string")}},
	{
		Name: "DOMEvent", Display: alsoInOverview, ChartLabel: "{marker.data.eventType}", TableLabel: "{marker.data.eventType}",
		Fields: []model.MarkerField{field("eventType", "Event", "string"), field("latency", "Latency", "duration")},
	},
	{
		Name: "UserTiming", Display: inChartAndTable, ChartLabel: "{marker.data.name}", TableLabel: "{marker.data.name}",
		Fields: []model.MarkerField{field("name", "Name", "string"), field("entryType", "Entry type", "string")},
	},
	{
		Name: "Text", Display: inChartAndTable, ChartLabel: "{marker.data.name}", TableLabel: "{marker.data.name}",
		Fields: []model.MarkerField{field("name", "Details", "string")},
	},
	{
		Name: "Log", Display: []string{string(InTable)}, TableLabel: "({marker.data.module}) {marker.data.name}",
		Fields: []model.MarkerField{field("module", "Module", "string"), field("name", "Message", "string")},
	},
	{
		Name: "FileIO", Display: alsoInFileStrip, TableLabel: "{marker.data.operation} {marker.data.filename}",
		Fields: []model.MarkerField{field("operation", "Operation", "string"), field("source", "Source", "string"), field("filename", "File", "file-path")},
	},
}
