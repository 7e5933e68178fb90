package sanitize

// What HTML's parser and a reader make of each element. Which ones pass is in allowlist.go.
var (
	knownElements = map[string]map[string]bool{
		"": set(vocabularies[""].elements), "svg": set(vocabularies["svg"].elements), "math": set(vocabularies["math"].elements),
	}
	phrasing = set(phrasingElements)

	voids = set("area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr")

	// blocks end an open paragraph.
	blocks = set(`address article aside blockquote center dd details dialog dir div dl dt fieldset
		figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p
		plaintext pre search section summary table ul xmp`)

	headings = set("h1 h2 h3 h4 h5 h6")

	tableParts = set("caption col colgroup tbody td tfoot th thead tr")

	// unseen elements go with their content, which is code, data or a control's state.
	unseen = set(`script style template title textarea select datalist noembed noframes dialog
		annotation-xml`)

	// rawText elements hold text in which the tokenizer sees no tags.
	rawText = set("iframe noembed noframes plaintext script style textarea title xmp")
)
