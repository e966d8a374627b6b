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

SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#swagger-ui",
  tryItOutEnabled: true,
  validatorUrl: null,
  plugins: [hideKey],
});
