// Package xmlns names the XML namespaces that more than one package uses.
package xmlns

// Namespaces.
const (
	Atom   = "http://www.w3.org/2005/Atom"
	DC     = "http://purl.org/dc/elements/1.1/"
	MathML = "http://www.w3.org/1998/Math/MathML"
	Planet = "http://planet.intertwingly.net/" // Venus's
	RDF    = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	SVG    = "http://www.w3.org/2000/svg"
	Vesper = "https://github.com/vesper-planet/vesper/ns/1"
	XHTML  = "http://www.w3.org/1999/xhtml"
	XLink  = "http://www.w3.org/1999/xlink"
	XML    = "http://www.w3.org/XML/1998/namespace"
)
