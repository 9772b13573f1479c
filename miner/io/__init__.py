"""Files and bytes: locations, inputs, streams and tables. Nothing here knows linguistics."""
