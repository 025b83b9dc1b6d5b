"""JsonToken, JsonObject, JsonArray and JsonValue."""
