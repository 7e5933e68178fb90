<Resource status="active" created="2025-01-01T00:00:00Z" updated="2025-02-01T00:00:00Z"><title>Nightjar survey</title><identifier>ivo://example.org/nightjar</identifier></Resource>
