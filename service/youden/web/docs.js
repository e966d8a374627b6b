const KEY_STAND_IN = "Bearer YOUR_API_KEY";

// The curl call is shown and copied, so it must not hold the key.
const hideKey = () => ({
  wrapComponents: {
    curl: (Original, { React }) => (props) => {
      const hidden = (value, name) => (name.toLowerCase() === "authorization" ? KEY_STAND_IN : value);
      const request = props.request.update("headers", (headers) => headers.map(hidden));
      return React.createElement(Original, { ...props, request });
    },
  },
});

// Swagger UI would show these as text, and save that text.
const SUFFIXES = {
  "application/pdf": "pdf",
  "application/vnd.apache.arrow.stream": "arrows",
  "image/svg+xml": "svg",
};

function offerAsFile(response) {
  const suffix = SUFFIXES[response.headers["content-type"]];
  if (suffix) {
    const endpoint = new URL(response.url).pathname.split("/").pop();
    response.headers["content-disposition"] = `attachment; filename="${endpoint}.${suffix}"`;
  }
  return response;
}

SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#swagger-ui",
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null,
  plugins: [hideKey],
  responseInterceptor: offerAsFile,
});
